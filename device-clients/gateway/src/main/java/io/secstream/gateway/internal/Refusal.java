package io.secstream.gateway.internal;

/** A message that is not to be passed on. It has no stack trace, since it may come in floods. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  private final Fate fate;

  Refusal(Fate fate, String reason) {
    super(reason, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    this.fate = fate;
  }

  Fate fate() {
    return fate;
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
