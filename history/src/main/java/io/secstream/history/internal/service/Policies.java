package io.secstream.history.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.history.internal.store.Database;
import io.secstream.history.internal.store.Deletion;
import io.secstream.history.internal.store.HistoryReader;
import io.secstream.history.internal.store.HistoryWriter;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.HistoryPolicy;
import io.secstream.protocol.internal.wire.ShelfPolicy;
import java.time.Clock;

/** Keeps what the key manager has last said of each app, and applies its retention. */
record Policies(Database database, Clock clock) {
  private static final String NOTE = "policy";

  /** An app without one keeps all, and shares nothing. */
  HistoryPolicy of(String app) {
    return parse(new HistoryReader(database, app).note(NOTE));
  }

  /** One that was held up on its way must not undo a later revocation. */
  void replace(String app, HistoryPolicy policy) {
    Format.HISTORY_POLICY.require(policy.getVersion());
    new HistoryWriter(database, app, clock)
        .revise(
            NOTE,
            stored -> {
              if (parse(stored).getSerial() > policy.getSerial()) {
                throw Problem.STALE.because(
                    "the history service has a policy with a higher serial");
              }
              return policy.toByteString();
            });
  }

  void expire() {
    for (String app : HistoryReader.appsWith(NOTE, database)) {
      for (ShelfPolicy shelf : of(app).getShelvesList()) {
        if (shelf.getRetentionMillis() > 0) {
          new Deletion(database, app, shelf.getShelf())
              .expire(clock.millis() - shelf.getRetentionMillis());
        }
      }
    }
  }

  private static HistoryPolicy parse(ByteString stored) {
    return stored.isEmpty()
        ? HistoryPolicy.getDefaultInstance()
        : Format.HISTORY_POLICY.parse(
            stored.toByteArray(), HistoryPolicy.parser(), HistoryPolicy::getVersion);
  }
}
