package io.secstream.protocol.internal.plan;

/** The times from one up to, and not including, another. */
public record Span(long fromMillis, long untilMillis) {
  public static final Span ALL = new Span(Long.MIN_VALUE, Long.MAX_VALUE);

  public boolean contains(long timeMillis) {
    return fromMillis <= timeMillis && timeMillis < untilMillis;
  }

  public Span from(long timeMillis) {
    return new Span(timeMillis, untilMillis);
  }

  public Span until(long timeMillis) {
    return new Span(fromMillis, timeMillis);
  }

  /** The shortest span that covers both. */
  public Span hull(Span other) {
    return new Span(
        Math.min(fromMillis, other.fromMillis), Math.max(untilMillis, other.untilMillis));
  }
}
