// Prints the uses that go/types finds for sampled definitions, as usage_scores.py describes.
// It shares no code with Codetray. An import that cannot be found leaves its names unanswered.
//
// Usage: go run ask_go.go FOLDER SEED COUNT
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"math/rand"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type place = [2]any

type entry struct {
	Path     string  `json:"path"`
	Name     string  `json:"name"`
	Line     int     `json:"line"`
	Uses     []place `json:"uses"`
	Answered []place `json:"answered"`
}

// A checker checks a folder's packages from source. Each file is parsed once, so a position names an object.
type checker struct {
	files    *token.FileSet
	parsed   map[string]*ast.File
	folders  map[string]string // By import path.
	packages map[string]*types.Package
	standard types.Importer
	info     *types.Info
}

func (c *checker) Import(name string) (*types.Package, error) {
	if folder, ok := c.folders[name]; ok {
		if c.packages[name] == nil {
			found, _ := build.ImportDir(folder, 0)
			c.packages[name] = c.check(name, folder, found.GoFiles)
		}
		return c.packages[name], nil
	}
	if first, _, _ := strings.Cut(name, "/"); strings.Contains(first, ".") {
		return nil, fs.ErrNotExist
	}
	return c.standard.Import(name)
}

func (c *checker) check(name, folder string, fileNames []string) *types.Package {
	var files []*ast.File
	for _, one := range fileNames {
		file := filepath.Join(folder, one)
		if c.parsed[file] == nil {
			c.parsed[file], _ = parser.ParseFile(c.files, file, nil, 0)
		}
		files = append(files, c.parsed[file])
	}
	config := types.Config{Importer: c, Error: func(error) {}}
	checked, _ := config.Check(name, c.files, files, c.info)
	return checked
}

// importPaths returns each folder by the path that its nearest go.mod gives it.
func importPaths(root string) map[string]string {
	module := regexp.MustCompile(`(?m)^module\s+(\S+)`)
	names, folders := map[string]string{}, map[string]string{}
	filepath.WalkDir(root, func(folder string, one fs.DirEntry, _ error) error {
		if one.IsDir() {
			names[folder] = path.Join(names[filepath.Dir(folder)], one.Name())
			if text, err := os.ReadFile(filepath.Join(folder, "go.mod")); err == nil {
				names[folder] = string(module.FindSubmatch(text)[1])
			}
			folders[names[folder]] = folder
		}
		return nil
	})
	return folders
}

// isDefinition tells what a package or a named type declares from locals, labels and imports.
func isDefinition(object types.Object, namedFields map[token.Pos]bool) bool {
	if object == nil || object.Pkg() == nil || object.Name() == "_" || object.Name() == "init" {
		return false
	}
	_, isFunction := object.(*types.Func)
	return isFunction || namedFields[object.Pos()] || object.Parent() == object.Pkg().Scope()
}

func (c *checker) namedFields() map[token.Pos]bool {
	found := map[token.Pos]bool{}
	for _, file := range c.parsed {
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				if body, ok := spec.Type.(*ast.StructType); ok {
					for _, field := range body.Fields.List {
						for _, name := range field.Names {
							found[name.Pos()] = true
						}
					}
				}
			}
		}
	}
	return found
}

func main() {
	root, _ := filepath.Abs(os.Args[1])
	seed, _ := strconv.ParseInt(os.Args[2], 10, 64)
	count, _ := strconv.Atoi(os.Args[3])
	build.Default.CgoEnabled = false
	files := token.NewFileSet()
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	c := &checker{
		files, map[string]*ast.File{}, importPaths(root), map[string]*types.Package{},
		importer.ForCompiler(files, "source", nil), info,
	}
	for _, name := range slices.Sorted(maps.Keys(c.folders)) {
		found, _ := build.ImportDir(c.folders[name], 0)
		c.check(name, found.Dir, append(found.GoFiles, found.TestGoFiles...))
		c.check(name+"_test", found.Dir, found.XTestGoFiles)
	}

	locate := func(position token.Pos) (string, int) {
		at := files.PositionFor(position, false)
		relative, _ := filepath.Rel(root, at.Filename)
		return filepath.ToSlash(relative), at.Line
	}
	uses, answered := map[token.Pos][]place{}, map[string][]place{}
	for name, object := range info.Uses {
		file, line := locate(name.Pos())
		uses[object.Pos()] = append(uses[object.Pos()], place{file, line})
		answered[name.Name] = append(answered[name.Name], place{file, line})
	}
	var definitions []*ast.Ident
	fields := c.namedFields()
	for name, object := range info.Defs {
		if isDefinition(object, fields) {
			definitions = append(definitions, name)
		}
	}
	slices.SortFunc(definitions, func(a, b *ast.Ident) int { return int(a.Pos() - b.Pos()) })
	var sample []entry
	for _, index := range rand.New(rand.NewSource(seed)).Perm(len(definitions))[:count] {
		name := definitions[index]
		file, line := locate(name.Pos())
		used, known := append([]place{}, uses[name.Pos()]...), append([]place{}, answered[name.Name]...)
		sample = append(sample, entry{file, name.Name, line, used, known})
	}
	json.NewEncoder(os.Stdout).Encode(sample)
}
