// Each pixel adds itself to its row of the table.

kernel void mark(INDEX_PARAMETERS, global const uint* labels, Layout from, uint level, Strips unused) {
  const LabelIndex index = GIVEN_INDEX;
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const uint label = contains(from, y, x) ? labels[at(own_frame(from), y, x)] : 0;
  if (label != 0) mark_label(&index, own_frame_index(), label, level);
}

kernel void sum(TABLE_PARAMETERS, global const uint* labels, Layout from, global const Sample* intensities,
                Layout beside, Strips unused) {
  const ObjectTable table = GIVEN_TABLE;
  const Pixel own = {own_frame_index(), get_global_id(1), get_global_id(0)};
  const uint label = contains(from, own.y, own.x) ? labels[at(own_frame(from), own.y, own.x)] : 0;
  if (label != 0)
    add_pixel_to_table(&table, own, label, HAS_INTENSITIES ? intensities[at(own_frame(beside), own.y, own.x)] : 0);
}
