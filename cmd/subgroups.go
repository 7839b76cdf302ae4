package cmd

import (
	"github.com/spf13/cobra"

	"sycltool/pkg/inventory"
	"sycltool/pkg/render"
	"sycltool/pkg/selector"
	"sycltool/pkg/subgroup"
	"sycltool/pkg/view"
)

type subGroupsDocument struct {
	inventory.Document
	Common []uint64 `json:"common"`
}

func (a *app) newSubGroups() *cobra.Command {
	command := &cobra.Command{
		Use:   "subgroups [DEVICE...]",
		Short: "Compare sub-group sizes",
		Long: `Show the sub-group sizes that each device advertises, and those common to all.
With no DEVICE it shows every device.`,
		Example: `  sycltool subgroups
  sycltool subgroups opencl:cpu:0 --verify`,
		ValidArgsFunction: a.completeDevices(anyNumber),
		Run:               a.run(withNames, func(out *answer, arguments []string) error { return a.runSubGroups(out, arguments) }),
	}
	return command
}

func (a *app) runSubGroups(out *answer, arguments []string) error {
	doc := &subGroupsDocument{}
	out.document = doc
	names, err := selector.ParseNames(arguments)
	if err != nil {
		return err
	}
	source, err := a.source()
	if err != nil {
		return err
	}
	if doc.Devices, err = a.pick(source, names, selector.Names.All, subgroup.Keys...); err != nil {
		return err
	}
	doc.Common = subgroup.Common(doc.Devices)
	out.draw = func(s *render.Screen) { view.SubGroups(s, doc.Devices, doc.Common) }
	return nil
}
