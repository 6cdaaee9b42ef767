package io.secstream.api;

/** One value that a vertex keeps, exactly once, across restarts. Only SecStream implements this. */
public interface State {
  /** The value; if there is none, an empty field that sums skip and that is emitted as NULL. */
  SecField get();

  boolean isEmpty();

  void set(SecField value);

  /** Drops the value. State stays until it is cleared. */
  void clear();
}
