// Package dense has what the formats do to a table that is one flat list: reordering its axes, and scaling its rows.
package dense
