module gateway/tools

go 1.26.0

require gateway/libs v0.0.0

replace gateway/libs => ../libs

require gateway/bridge v0.0.0

replace gateway/bridge => ../bridge

require gateway/mcp v0.0.0

replace gateway/mcp => ../mcp
