package io.secstream.runtime.internal.stage;

/** The two watermarks that are not times. */
public final class Watermarks {
  /** Before the first mark. */
  public static final long NONE = Long.MIN_VALUE;

  /** After the end of the input. */
  public static final long END = Long.MAX_VALUE;

  private Watermarks() {}
}
