// The same in every launch of the tuned variant. It matches Job in tuned.cpp.
typedef struct {
  Strips strips;                 // of one frame
  int top, bottom, left, right;  // the region, inclusive
  uint run;                      // how many consecutive strips a group takes
  float pixels;
  float lambda;
} Job;
