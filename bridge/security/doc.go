// Package security groups the code that limits what agents may do and see.
//
//   - policy holds the limits that the person sets, and checks requests, files and actions against them.
//   - secret stores passwords and TOTP keys, which tools can enter but never read.
//   - vault stores saved sign-ins, encrypted.
//   - redact removes secrets and unsafe characters from text before it leaves the host.
//   - sensitive recognises card numbers, keys and tokens by their shape.
//
// It is in layer 1, and the other groups of that layer may import it. It may import internal and libs.
package security
