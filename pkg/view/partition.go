package view

import (
	"slices"

	"sycltool/pkg/inventory"
	"sycltool/pkg/partition"
	"sycltool/pkg/render"
	"sycltool/pkg/selector"
	"sycltool/pkg/text"
)

// Partition draws a device and the sub-devices that were made of it.
func Partition(s *render.Screen, device *inventory.Device, splits []partition.Split) {
	byParent := map[string]partition.Split{}
	for _, split := range splits {
		byParent[split.Parent] = split
	}
	table := &render.Table{Columns: []render.Column{
		{Header: "DEVICE"}, {Header: "UNITS", Right: true}, {Header: "PARENT"}, {Header: "SELECTOR"}, {Header: "SPLIT", Fit: render.Wrap},
	}}
	var leaves []*inventory.Device
	addRow := func(branch string, d *inventory.Device) {
		parent := cell(d, "parent_device")
		if d.Parent != nil && slices.Contains(byParent[*d.Parent].Unconfirmed, d.ID) {
			parent = render.Warning.Of("not confirmed")
		}
		split, wasSplit := byParent[d.ID]
		how := render.Plain.Of(split.Request)
		if split.LeftOver != nil && *split.LeftOver > 0 {
			how = render.Warning.Format("%s, %s left over", split.Request, text.Count(*split.LeftOver, "unit"))
		}
		if !wasSplit {
			leaves = append(leaves, d)
		}
		table.Add(render.Accent.Of(branch+d.ID), cell(d, "max_compute_units"), parent, cell(d, "selector"), how)
	}
	addRow("", device)
	branches(device.SubDevices, "", addRow)
	s.Table(table)
	s.Line()
	if value := selector.EnvFor(leaves); value != "" {
		s.Say("To give a program these sub-devices:")
		s.Line(render.Plain.Format("  %s=%s", selector.Variable, text.Shell(value)))
		return
	}
	s.Say("Sub-devices with no selector live only in the process that makes them, so a program calls create_sub_devices itself.")
}
