package io.secstream.benchmarks.internal.pipeline;

/** One result: an hour's load of one meter, or of {@link #ALL_METERS}. */
record HourlySum(long hourStartMillis, String meter, long watts) {
  static final String ALL_METERS = "";
}
