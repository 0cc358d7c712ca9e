#pragma once

#include "core/shared/dialect.h"

SHARED_BEGIN

/// The sizes of the trees in core/groups/label_index.h.
SHARED_STRUCT(LabelTree) {
  unsigned frames;
  unsigned highest_label;  ///< that is allowed
  unsigned depth;
  // In a frame, at the first level and at each of the others.
  unsigned top_words;
  unsigned deep_words;
};

/// Where a frame's words of one level start. Before them all, each level has a word for each frame.
SHARED_FUNCTION unsigned long words_at(LabelTree tree, unsigned level, unsigned long frame) {
  const unsigned long frames = tree.frames;
  if (level == 0) return tree.depth * frames + frame * tree.top_words;
  return (tree.depth + tree.top_words) * frames + ((level - 1) * frames + frame) * tree.deep_words;
}

SHARED_END
