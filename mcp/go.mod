module gateway/mcp

go 1.26.0

require gateway/libs v0.0.0

replace gateway/libs => ../libs
