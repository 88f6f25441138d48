// Package redact removes from text what must not leave the host: secrets, credentials, terminal escapes and some
// invisible characters (see stripControls). It finds secrets and credentials in two ways.
//
//   - By value. A Redactor knows the stored secrets and the passwords that tools have typed. It makes a Filter, which
//     replaces those values with Mask however they are encoded.
//   - By name. Credentials, Header and their relatives replace with Placeholder the values of headers and fields that
//     have names such as "token", in URLs, forms, JSON and HTML.
//
// FindInstruction changes nothing: it finds text on a page that tries to give orders to an agent.
package redact
