// Prints what go/types says each call in a repository leads to. Usage: go run calls.go ROOT < PATHS
package main

import (
	"bufio"
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	root := os.Args[1]
	// Imports are looked up from the module's own folder.
	os.Chdir(root)
	positions := token.NewFileSet()
	packages := map[string][]*ast.File{}
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		path := filepath.Join(root, paths.Text())
		isBuilt, _ := build.Default.MatchFile(filepath.Dir(path), filepath.Base(path))
		if file, err := parser.ParseFile(positions, path, nil, 0); err == nil && isBuilt {
			key := filepath.Dir(path) + " " + file.Name.Name
			packages[key] = append(packages[key], file)
		}
	}
	config := types.Config{Importer: importer.ForCompiler(positions, "source", nil), Error: func(error) {}}
	output := json.NewEncoder(os.Stdout)
	for key, files := range packages {
		info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
		config.Check(key, positions, files, info)
		for _, file := range files {
			ast.Inspect(file, func(node ast.Node) bool {
				call, isCall := node.(*ast.CallExpr)
				if !isCall {
					return true
				}
				name := calleeName(call.Fun)
				if target := info.Uses[name]; target != nil {
					site, declaration := positions.Position(name.Pos()), positions.Position(target.Pos())
					targets := [][]any{}
					path, isInside := strings.CutPrefix(declaration.Filename, root+"/")
					if isInside {
						targets = append(targets, []any{path, declaration.Line})
					}
					_, isFunction := target.(*types.Func)
					output.Encode(map[string]any{"path": strings.TrimPrefix(site.Filename, root+"/"), "line": site.Line,
						"name": name.Name, "targets": targets, "isDefined": isInside && isFunction})
				}
				return true
			})
		}
	}
}

func calleeName(callee ast.Expr) *ast.Ident {
	switch callee := callee.(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return calleeName(callee.X)
	}
	return nil
}
