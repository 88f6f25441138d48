// Package consent refuses cookie banners, using the rules of DuckDuckGo's autoconsent library.
//
// Refuser decides when to do so. It follows a tab's actions as an observer, so package act knows nothing of banners.
// banner.go finds banners and checks that they have gone, and autoconsent.go runs the library in a document.
package consent
