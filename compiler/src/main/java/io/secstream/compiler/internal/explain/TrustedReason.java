package io.secstream.compiler.internal.explain;

/** Why each reading of a query or vertex goes to the trusted tier, and what would change that. */
record TrustedReason(String cause, String mend) {
  private static final String SEPARATOR = "; ";

  /** The planner writes a reason as errors are written: the cause, a semicolon and the mend. */
  static TrustedReason of(String reason) {
    int end = reason.lastIndexOf(SEPARATOR);
    return end < 0
        ? new TrustedReason(reason, "do without that")
        : new TrustedReason(reason.substring(0, end), reason.substring(end + SEPARATOR.length()));
  }
}
