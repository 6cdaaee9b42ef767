package io.secstream.api;

/** One value that a vertex keeps, exactly once, across restarts. Only SecStream implements this. */
public interface State {
  /**
   * The value. If there is none, it is the {@linkplain Grouping#withInitialValue initial value} or,
   * without one, <em>empty state</em>: a field that sums skip and that is emitted as NULL.
   */
  SecField get();

  /** Whether no value is set, even if there is an initial one. */
  boolean isEmpty();

  /** Replaces the value. The change is committed together with the rows that were emitted. */
  void set(SecField value);

  /** Drops the value. State stays until it is cleared. */
  void clear();
}
