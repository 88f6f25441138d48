package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/publicsuffix"

	"gateway/bridge/extract/maintext"
)

// page is one line of a corpus. Body is the main text that the page is known to have.
type page struct{ ID, URL, Type, HTML, Body string }

// readPages reads a gzipped JSON Lines file.
func readPages(path string) ([]page, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var pages []page
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var p page
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		pages = append(pages, p)
	}
	return pages, nil
}

// readPageTypes reads a folder that has a file for each type of page.
func readPageTypes(folder string) ([]page, error) {
	var all []page
	for pageType := range maintext.Type(maintext.TypeCount) {
		pages, err := readPages(filepath.Join(folder, pageType.String()+".jsonl.gz"))
		if err != nil {
			return nil, err
		}
		all = append(all, pages...)
	}
	return all, nil
}

// parse returns the page's tree, and its address or nil.
func (p page) parse() (*html.Node, *url.URL) {
	address, _ := url.Parse(p.URL)
	doc, _ := html.Parse(strings.NewReader(p.HTML)) // A page that is nested too deeply has no tree, and scores 0.
	return doc, address
}

// site returns the page's registrable domain.
func (p page) site() string {
	address, err := url.Parse(p.URL)
	if err != nil {
		return p.URL
	}
	site, err := publicsuffix.EffectiveTLDPlusOne(address.Hostname())
	if err != nil {
		return address.Hostname()
	}
	return site
}

// foldOf assigns a site to one of a number of folds. Each number of folds divides the sites independently.
func foldOf(site string, folds int) int {
	return int(crc32.ChecksumIEEE(fmt.Append(nil, site, folds))>>8) % folds
}
