package io.secstream.gateway.internal;

import java.util.Locale;

/** What became of a message. Only the first two get a reply. */
public enum Fate {
  ACKNOWLEDGED,
  ANSWERED,
  WRONG_TOPIC,
  MALFORMED,
  MARK,
  OTHER_DEVICE,
  OVER_ALLOWANCE,
  NOT_TAKEN,
  ASK_REFUSED,
  ASK_UNANSWERED,
  REPLY_LOST;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
