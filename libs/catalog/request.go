package catalog

import (
	"fmt"
	"strings"
)

// RequestDetails is one request and its response in full.
type RequestDetails struct {
	Request
	// Explanation is what the browser has logged about blocking the request.
	Explanation string `json:"explanation,omitempty"`
	// Initiator is the code, or the line of markup, that made the request.
	Initiator Trace `json:"initiator,omitzero"`
	// ServedBy is "the cache" or "a service worker" if the response did not come from the server.
	ServedBy        string         `json:"servedBy,omitempty"`
	Timing          *RequestTiming `json:"timing,omitempty"`
	RequestHeaders  []Header       `json:"requestHeaders"`
	PostedBody      string         `json:"postedBody,omitempty"`
	ResponseHeaders []Header       `json:"responseHeaders"`
	ResponseBody    string         `json:"responseBody,omitempty"`
}

// Header is one value of an HTTP header.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// RequestTiming divides a request's duration into its phases. ConnectMs includes TLS.
type RequestTiming struct {
	QueuedMs  int `json:"queuedMs"`
	DNSMs     int `json:"dnsMs"`
	ConnectMs int `json:"connectMs"`
	WaitMs    int `json:"waitMs"`
	ReceiveMs int `json:"receiveMs"`
}

func (t *RequestTiming) String() string {
	if t == nil {
		return ""
	}
	const format = "queued %d, DNS %d, connect %d, server %d, receive %d ms"
	return fmt.Sprintf(format, t.QueuedMs, t.DNSMs, t.ConnectMs, t.WaitMs, t.ReceiveMs)
}

func (d *RequestDetails) String() string {
	return lines(
		d.describe(d.URL),
		labelled("why", d.Explanation),
		labelled("served by", d.ServedBy),
		labelled("timing", d.Timing.String()),
		section("initiator", d.Initiator.String()),
		section("request headers", headerLines(d.RequestHeaders)),
		section("posted", d.PostedBody),
		section("response headers", headerLines(d.ResponseHeaders)),
		section("response", d.ResponseBody),
	)
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + ": " + text
}

// section writes a text indented under its heading, so that no line of the text can pass for a heading.
func section(heading, text string) string {
	if text == "" {
		return ""
	}
	return heading + ":\n" + indent(strings.TrimRight(text, "\r\n"))
}

func headerLines(headers []Header) string {
	var parts []string
	for _, header := range headers {
		parts = append(parts, header.Name+": "+header.Value)
	}
	return lines(parts...)
}
