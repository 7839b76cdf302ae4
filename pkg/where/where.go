// Package where evaluates expressions over a device's properties.
package where

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"sycltool/pkg/inventory"
	"sycltool/pkg/problem"
	"sycltool/pkg/property"
)

// Expression is a compiled --where.
type Expression struct {
	Source string
	// Keys are the properties that it reads.
	Keys    []string
	program *vm.Program
}

var units = map[string]int{
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
}

// Compile checks an expression's syntax, names and types.
func Compile(source string) (*Expression, error) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, invalid(source, err)
	}
	r := &rewriter{}
	ast.Find(tree.Node, func(node ast.Node) bool {
		if let, declares := node.(*ast.VariableDeclaratorNode); declares {
			r.variables = append(r.variables, let.Name)
		}
		return false
	})
	program, err := expr.Compile(source, expr.Env(reader{}), expr.Patch(r), expr.AsBool())
	if r.err != nil {
		return nil, r.err
	}
	if err != nil {
		return nil, invalid(source, err)
	}
	return &Expression{source, r.keys, program}, nil
}

func invalid(source string, err error) error {
	var located *file.Error
	if !errors.As(err, &located) {
		return problem.Usage(source, "invalid --where: %v", err)
	}
	p := problem.Usage(source, "invalid --where: %s", located.Message)
	if located.Line == 1 && !strings.Contains(source, "\n") {
		p = p.WithEvidence(source, strings.Repeat(" ", located.Column)+"^")
	}
	return p.WithFix(`write it like max_compute_units >= 448 && "fp64" in aspects && global_mem_size >= 16*GiB`)
}

// rewriter turns each property's name into a typed call that fails on an
// unknown value. Only the values that decide the result need then be known.
type rewriter struct {
	variables, keys []string
	err             error
}

var readers = map[property.Kind]string{
	property.FlagKind: "Flag", property.NumberKind: "Number", property.RealKind: "Real",
	property.TextKind: "Text", property.NumbersKind: "Numbers", property.TextsKind: "Texts",
}

func call(method, argument string) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: method}, Arguments: []ast.Node{&ast.StringNode{Value: argument}}}
}

func (r *rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if slices.Contains(r.variables, n.Value) {
			return
		}
		if size, isUnit := units[strings.ToLower(n.Value)]; isUnit {
			ast.Patch(node, &ast.IntegerNode{Value: size})
		} else if row, err := property.Lookup(n.Value); err == nil {
			r.keys = append(r.keys, row.Key)
			ast.Patch(node, call(readers[row.Kind], row.Key))
		} else if aspect, notAspect := property.LookupAspect(n.Value); notAspect == nil {
			r.fail(problem.From(err).WithFix(`for an aspect write "%s" in aspects`, aspect))
		} else {
			r.fail(err)
		}
	case *ast.BinaryNode:
		name, isLiteral := n.Left.(*ast.StringNode)
		if n.Operator != "in" || !isLiteral || n.Right.String() != call("Texts", "aspects").String() {
			return
		}
		aspect, err := property.LookupAspect(name.Value)
		r.fail(err)
		ast.Patch(node, call("Has", aspect))
	}
}

func (r *rewriter) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Holds evaluates the expression. The error says which value is not known.
func (e *Expression) Holds(d *inventory.Device) (bool, error) {
	result, err := expr.Run(e.program, reader{d})
	if located := (*file.Error)(nil); errors.As(err, &located) {
		return false, errors.New(located.Message)
	}
	return result == true, err
}

// Values writes what the device has for each property that the expression reads.
func (e *Expression) Values(d *inventory.Device) string {
	var values []string
	for _, key := range slices.Compact(slices.Sorted(slices.Values(e.Keys))) {
		if value := d.Get(key); value != nil && property.ByKey(key).Kind != property.TextsKind {
			values = append(values, key+" is "+property.ByKey(key).Format(value))
		}
	}
	return strings.Join(values, ", ")
}

// reader is an expression's view of one device.
type reader struct{ device *inventory.Device }

func read[V property.Value](r reader, key string) (V, error) {
	value, known := r.device.Get(key).(V)
	if !known {
		return value, fmt.Errorf("%s is not known: %s", key, r.device.WhyNot(key))
	}
	return value, nil
}

func toInt(n uint64) int { return int(min(n, math.MaxInt)) }

func (r reader) Flag(key string) (bool, error) {
	value, err := read[property.Flag](r, key)
	return bool(value), err
}

func (r reader) Number(key string) (int, error) {
	value, err := read[property.Number](r, key)
	return toInt(uint64(value)), err
}

func (r reader) Real(key string) (float64, error) {
	value, err := read[property.Real](r, key)
	return float64(value), err
}

func (r reader) Text(key string) (string, error) {
	value, err := read[property.Text](r, key)
	return string(value), err
}

func (r reader) Texts(key string) ([]string, error) { return read[property.Texts](r, key) }

func (r reader) Numbers(key string) ([]int, error) {
	value, err := read[property.Numbers](r, key)
	numbers := make([]int, len(value))
	for i, n := range value {
		numbers[i] = toInt(n)
	}
	return numbers, err
}

func (r reader) Has(aspect string) (bool, error) {
	has, known := r.device.Has(aspect)
	if !known {
		return false, fmt.Errorf("aspect %s is not known: %s", aspect, r.device.WhyNoAspect(aspect))
	}
	return has, nil
}
