package io.secstream.protocol.internal.history;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.HistoryPass;
import io.secstream.protocol.internal.wire.Signed;
import java.security.KeyPair;
import java.time.Duration;

/** What callers show to the history service. */
public final class Passes {
  public static final String PURPOSE = "history-pass";
  public static final String RECIPIENTS_PURPOSE = "recipient-pass";
  public static final Duration LIFETIME = Duration.ofMinutes(10);

  private Passes() {}

  /** The owner's, under the key manager's signing key. */
  public static Signed issue(String app, KeyPair key, long nowMillis) {
    return Signatures.sign(PURPOSE, of(app, nowMillis).build(), key);
  }

  public static Signed forRecipient(String app, KeyPair key, long nowMillis) {
    return Signatures.sign(RECIPIENTS_PURPOSE, of(app, nowMillis).build(), key);
  }

  public static Signed forKeyManager(String app, KeyPair key, long nowMillis) {
    return Signatures.sign(PURPOSE, of(app, nowMillis).setKeyManager(true).build(), key);
  }

  private static HistoryPass.Builder of(String app, long nowMillis) {
    return HistoryPass.newBuilder()
        .setVersion(Format.HISTORY_PASS.version())
        .setApp(app)
        .setExpiryMillis(nowMillis + LIFETIME.toMillis());
  }
}
