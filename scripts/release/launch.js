// Runs one of Gateway's commands from the package that npm has installed for this platform.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const tty = require("node:tty");

const { name: mainPackage, optionalDependencies: platformPackages } = require("./package.json");

const NO_HOST_STATUS = 3;

function fail(message, hint) {
  console.error(`NO_HOST: ${message}\nhint: ${hint}`);
  process.exit(NO_HOST_STATUS);
}

function findProgram(command) {
  const platform = `${process.platform}-${process.arch}`;
  const platformPackage = `${mainPackage}-${platform}`;
  if (!(platformPackage in platformPackages)) {
    fail(`Gateway has no build for ${platform}`, "build it from its source, with make install");
  }
  const extension = process.platform === "win32" ? ".exe" : "";
  try {
    return require.resolve(`${platformPackage}/bin/${command}${extension}`);
  } catch {
    return fail(`${platformPackage} is not installed`, `install ${mainPackage} again, with --include=optional`);
  }
}

// Points the link through which the launcher was started at the program, so that the next run needs no Node.
function skipNodeNextTime(launcher, program) {
  const link = process.argv[1];
  const draft = `${link}.${process.pid}`;
  try {
    if (fs.lstatSync(link).isSymbolicLink() && isPackageManagersLink(link, launcher)) {
      fs.symlinkSync(path.relative(fs.realpathSync(path.dirname(link)), program), draft);
      fs.renameSync(draft, link);
    }
  } catch {
    // The folder may belong to another user. The launcher then stays in use.
  }
}

// A package manager links straight to the launcher. A link that someone has made to that link is not ours to change.
function isPackageManagersLink(link, launcher) {
  return path.resolve(fs.realpathSync(path.dirname(link)), fs.readlinkSync(link)) === launcher;
}

// Runs the program with this process's arguments and streams, and ends as the program does.
function run(program) {
  const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
  // A terminal sends Ctrl-C to the program too, which would take a second one as the order to give up its result.
  const hasTerminal = tty.isatty(0) || tty.isatty(2);
  process.on("SIGINT", () => hasTerminal || child.kill("SIGINT"));
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  process.on("SIGHUP", () => child.kill("SIGTERM"));
  child.on("error", (error) => fail(`${program} cannot be run: ${error.message}`, `install ${mainPackage} again`));
  child.on("exit", (status, signal) => {
    process.exitCode = status ?? 1;
    if (signal) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
  });
}

// The launcher is the file bin/COMMAND.js that was started.
module.exports = function launch(launcher) {
  const program = findProgram(path.basename(launcher, ".js"));
  skipNodeNextTime(launcher, program);
  run(program);
};
