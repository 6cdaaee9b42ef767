package io.secstream.device.internal;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * The envelopes that Kafka has not confirmed, in order. A position counts bytes, and only grows.
 * Thread-safe.
 */
public interface Backlog extends Closeable {
  /** An envelope, and the key set of the bundle that it was made under. */
  record Entry(long keySet, Outgoing outgoing) {}

  /** The oldest envelopes, and the position after them. */
  record Run(List<Outgoing> envelopes, long end) {}

  /** Adds the entry, or throws and leaves all as it was. */
  void append(Entry entry, boolean sync) throws IOException;

  /** Returns once all that was appended would survive a power cut, as far as it ever can. */
  void sync() throws IOException;

  /** Some of the oldest envelopes. There must be {@link #bytes} left. */
  Run oldest() throws IOException;

  /** Drops what {@link #oldest} gave. It is gone from this backlog even if that throws. */
  void confirm(Run run) throws IOException;

  /** The position of the oldest envelope. */
  long start();

  /** The position after the latest envelope. */
  long end();

  long bytes();

  int envelopes();

  /** Those of the entries that are left. */
  Set<Long> keySets();
}
