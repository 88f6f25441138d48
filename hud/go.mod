module gateway/hud

go 1.26.0
