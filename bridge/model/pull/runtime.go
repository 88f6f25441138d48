package pull

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/net/html"

	"gateway/libs/home"
	"gateway/libs/problem"
)

// wheels are ONNX Runtime's official packages on PyPI, by GOOS/GOARCH. The library inside them needs no Python.
var wheels = map[string]file{
	"darwin/arm64": {
		"onnxruntime-1.31.1-cp312-cp312-macosx_14_0_arm64.whl",
		"96dd2564b10ea7153ad9c207e7cd8e5917cb3ba521e0e0a62ac03486fdc8d56c",
		20882125,
	},
	"linux/arm64": {
		"onnxruntime-1.31.1-cp312-cp312-manylinux_2_28_aarch64.whl",
		"0b9a492176886992e0e875f06bc0367e333f5fff11711a2d642e18b02f3009cc",
		21420803,
	},
	"linux/amd64": {
		"onnxruntime-1.31.1-cp312-cp312-manylinux_2_28_x86_64.whl",
		"1f3dea47f2f0e5117c2404cea7d21fd253ae7836a3bf167a501cdfbb2600d536",
		23760988,
	},
	"windows/amd64": {
		"onnxruntime-1.31.1-cp312-cp312-win_amd64.whl",
		"ae8a9a351efda685cc59a66226cdefaa37a126c1d66872ca23a2de9425326130",
		14888466,
	},
	"windows/arm64": {
		"onnxruntime-1.31.1-cp312-cp312-win_arm64.whl",
		"fe8b9ac1ae8e894e12c47ee82e4f6dfc1835768133687257866469fda80d0bf1",
		14740724,
	},
}

// libraryName matches the file name of the ONNX Runtime library on Linux, macOS and Windows.
var libraryName = regexp.MustCompile(`^(?:libonnxruntime(?:\.so[.\d]*|[.\d]*\.dylib)|onnxruntime\.dll)$`)

// libraryIn returns the contents of the first ONNX Runtime library in the top three levels of files, or nil.
func libraryIn(files fs.FS) (library []byte, err error) {
	for _, pattern := range []string{"*", "*/*", "*/*/*"} {
		names, _ := fs.Glob(files, pattern) // The patterns are valid.
		for _, name := range names {
			if libraryName.MatchString(path.Base(name)) {
				return fs.ReadFile(files, name)
			}
		}
	}
	return nil, nil
}

// installRuntime installs the ONNX Runtime library. With p.From set, it uses that folder's library or else keeps the
// installed one. In all other cases the library comes from the wheel.
func (p Puller) installRuntime(ctx context.Context) (err error) {
	var library []byte
	if p.From != "" {
		library, err = libraryIn(os.DirFS(p.From))
		if err != nil {
			return err
		}
		if library == nil && sizeOf(p.Folder.Runtime()) > 0 {
			return nil
		}
	}
	if library == nil {
		library, err = p.libraryFromWheel(ctx)
		if err != nil {
			return err
		}
	}
	present, _ := os.ReadFile(p.Folder.Runtime()) // There may be no library yet.
	if bytes.Equal(present, library) {
		return nil
	}
	return home.WriteFile(p.Folder.Runtime(), library)
}

// libraryFromWheel downloads this platform's wheel if necessary, and returns the library inside it.
func (p Puller) libraryFromWheel(ctx context.Context) ([]byte, error) {
	wheel, known := wheels[runtime.GOOS+"/"+runtime.GOARCH]
	if !known {
		const format = "ONNX Runtime has no package for %s on %s"
		return nil, problem.New(problem.NotSupported, format, runtime.GOOS, runtime.GOARCH).
			Try("put its library beside the model, and use --from")
	}
	// The wheel is kept, so that a later pull can check the library without the network.
	wheelPath := p.Folder.Path(wheel.name)
	if checksum(wheelPath) != wheel.sha256 {
		url, err := wheelURL(ctx, wheel.name)
		if err != nil {
			return nil, downloadError(wheel.name, err)
		}
		if err := p.fetch(ctx, url, wheel, wheelPath); err != nil {
			return nil, err
		}
	}
	archive, err := zip.OpenReader(wheelPath)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	return libraryIn(archive)
}

// wheelURL finds a wheel's link on the package index. The page's format is specified at
// https://packaging.python.org/en/latest/specifications/simple-repository-api/.
func wheelURL(ctx context.Context, name string) (string, error) {
	index := cmp.Or(
		os.Getenv("PIP_INDEX_URL"),
		os.Getenv("UV_DEFAULT_INDEX"),
		os.Getenv("UV_INDEX_URL"),
		"https://pypi.org/simple",
	)
	ctx, cancel := context.WithTimeout(ctx, stallTimeout)
	defer cancel()
	response, err := get(ctx, strings.TrimRight(index, "/")+"/onnxruntime/", 0)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	page, err := html.Parse(io.LimitReader(response.Body, 16<<20))
	if err != nil {
		return "", err
	}
	for node := range page.Descendants() {
		for _, attribute := range node.Attr {
			if attribute.Key != "href" {
				continue
			}
			link, err := response.Request.URL.Parse(attribute.Val)
			if err == nil && path.Base(link.Path) == name {
				return link.String(), nil
			}
		}
	}
	return "", fmt.Errorf("%s does not list it", response.Request.URL.Redacted())
}
