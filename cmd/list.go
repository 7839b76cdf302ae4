package cmd

import (
	"github.com/spf13/cobra"

	"sycltool/pkg/inventory"
	"sycltool/pkg/render"
	"sycltool/pkg/selector"
	"sycltool/pkg/view"
)

type listOptions struct {
	tree, count bool
}

type listDocument struct {
	inventory.Document
	Count int `json:"count"`
}

func (a *app) newList() *cobra.Command {
	var options listOptions
	command := &cobra.Command{
		Use:     "list [FILTER]",
		Aliases: []string{"ls"},
		Short:   "List the devices that a SYCL program will see",
		Long: `List the devices that a SYCL program will see, in the runtime's order.

ID is the filter string that picks the device, and SELECTOR is its value for
ONEAPI_DEVICE_SELECTOR. A star marks the default device. FILTER narrows the
list without changing ids.`,
		Example: `  sycltool list
  sycltool list cpu --count
  sycltool list --tree`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeDevices(1),
		Run:               a.run(withNames, func(out *answer, arguments []string) error { return a.runList(out, options, arguments) }),
	}
	flags := command.Flags()
	flags.BoolVar(&options.tree, "tree", false, "show platforms, devices and sub-devices as a tree")
	flags.BoolVar(&options.count, "count", false, "print only the number of devices")
	command.MarkFlagsMutuallyExclusive("tree", "count")
	return command
}

func (a *app) runList(out *answer, options listOptions, arguments []string) error {
	doc := &listDocument{}
	out.document = doc
	names, err := selector.ParseNames(arguments)
	if err != nil {
		return err
	}
	source, err := a.source()
	if err != nil {
		return err
	}
	keys := view.ListKeys
	if !a.machineReadable() && (options.count || a.output.value == "name") {
		keys = nil
	}
	doc.Devices, err = a.pick(source, names, selector.Names.All, keys...)
	doc.Count = len(doc.Devices)
	if options.tree {
		source.Expand(doc.Devices)
		source.Describe(inventory.Flatten(doc.Devices), a.withAspects(keys))
	}
	out.draw = func(s *render.Screen) {
		switch {
		case options.count && len(a.sources) > 0:
			s.Line(render.Plain.Format("%d", doc.Count))
		case options.tree:
			view.Tree(s, doc.Devices)
		default:
			view.List(s, doc.Devices)
		}
	}
	return err
}
