package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"sycltool/pkg/text"
)

func marshal(document any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(document)
	return out.Bytes(), err
}

// JSON encodes a document.
func JSON(document any) ([]byte, error) {
	encoded, err := marshal(document, "  ")
	return escapeUnsafe(encoded, func(out []byte, r rune) []byte {
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
		return out
	}), err
}

// escapeUnsafe escapes the characters that both formats allow in a quoted
// string, but that a terminal would act on.
func escapeUnsafe(encoded []byte, escape func([]byte, rune) []byte) []byte {
	if !slices.ContainsFunc(encoded, func(b byte) bool { return b > '~' }) {
		return encoded
	}
	out := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if r > '~' && text.Unsafe(r) {
			out = escape(out, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// YAML encodes a document by way of its JSON, so the two have the same keys and values.
func YAML(document any) ([]byte, error) {
	encoded, err := marshal(document, "")
	if err != nil {
		return nil, err
	}
	tokens := json.NewDecoder(bytes.NewReader(encoded))
	tokens.UseNumber()
	root, err := yamlNode(tokens)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	err = encoder.Close()
	return escapeUnsafe(out.Bytes(), func(out []byte, r rune) []byte { return fmt.Appendf(out, `\U%08x`, r) }), err
}

func yamlNode(tokens *json.Decoder) (*yaml.Node, error) {
	token, err := tokens.Token()
	switch value := token.(type) {
	case json.Delim:
		return yamlCollection(tokens, value)
	case string:
		node := &yaml.Node{Kind: yaml.ScalarNode, Value: value}
		if !plainInYAML(value) {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node, nil
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}, err
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}, nil
}

func yamlCollection(tokens *json.Decoder, opening json.Delim) (*yaml.Node, error) {
	node := &yaml.Node{Kind: yaml.MappingNode}
	if opening == '[' {
		node.Kind, node.Style = yaml.SequenceNode, yaml.FlowStyle
	}
	for tokens.More() {
		child, err := yamlNode(tokens)
		if err != nil {
			return nil, err
		}
		if child.Kind != yaml.ScalarNode || child.Style != 0 || strings.ContainsAny(child.Value, " :") {
			node.Style = 0 // only lists of words and numbers go on one line
		}
		node.Content = append(node.Content, child)
	}
	_, err := tokens.Token()
	return node, err
}

// plainInYAML reports whether every YAML version reads s, unquoted, as text.
// YAML 1.1 takes "no" for a boolean and 0000:00:02.0 for a number.
func plainInYAML(s string) bool {
	keywords := []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
	return s != "" && 'a' <= s[0]|0x20 && s[0]|0x20 <= 'z' && !strings.ContainsFunc(s, text.Unsafe) &&
		(len(s) > len("false") || !slices.Contains(keywords, strings.ToLower(s)))
}
