package io.secstream.protocol.internal.keys.secret;

import io.secstream.crypto.key.Ore;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.value.Ranks;
import io.secstream.protocol.internal.value.Value;

/** The {@code ore} scheme for one column. Thread-safe. */
public final class OrderCipher {
  private final Ranks ranks;
  private final Ore cipher;

  public OrderCipher(SecretBytes key, Column.Single column) {
    this.ranks = Ranks.of(column.encoding());
    this.cipher = new Ore(key, ranks.range());
  }

  public byte[] encrypt(Value value) {
    return cipher.encrypt(ranks.rankOf(value));
  }

  public Value decrypt(byte[] ciphertext) {
    return ranks.valueAt(cipher.decrypt(ciphertext));
  }
}
