// Prints "valid", or how a HAR file departs from npm's har-schema.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const ajv = new (require("ajv"))({ strict: false, allErrors: true });
ajv.addMetaSchema(require("ajv/dist/refs/json-schema-draft-06.json"));
require("ajv-formats")(ajv);
ajv.addSchema(Object.values(require("har-schema")));
console.log(ajv.validate("har.json#", JSON.parse(readFileSync(process.argv[2], "utf8"))) ? "valid" : ajv.errorsText());
