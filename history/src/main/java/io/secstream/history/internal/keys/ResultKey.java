package io.secstream.history.internal.keys;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.internal.share.SharedCiphertext;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.KeptRow;
import io.secstream.protocol.internal.wire.Part;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/**
 * Opens kept results. What is damaged, or is not for this key, throws {@link
 * InvalidCiphertextException}. Thread-safe.
 *
 * @param shared whether it is a recipient's, and so takes what the cloud has re-encrypted
 */
public record ResultKey(AfghPrivateKey key, boolean shared) {
  public static ResultKey ofOwner(AfghPrivateKey key) {
    return new ResultKey(key, false);
  }

  public static ResultKey ofRecipient(AfghPrivateKey key) {
    return new ResultKey(key, true);
  }

  public KeptRow open(Part part, EncryptedReading entry) {
    if (entry.getColumnsCount() < ResultColumns.FIRST_SUM) {
      throw new InvalidCiphertextException("a stored result is damaged");
    }
    byte[] capsule = entry.getColumns(ResultColumns.CAPSULE).toByteArray();
    SecretBytes secret =
        shared
            ? key.open(SharedCiphertext.parse(Capsule.RANGE, capsule))
            : key.open(AfghCiphertext.parse(key.publicKey(), Capsule.RANGE, capsule));
    return ResultCipher.unseal(part, entry, secret);
  }

  /** How many of a sum's terms are not NULL, and then their total. */
  public List<Value> totalOf(ByteString sum, long terms, int scale) {
    if (terms < 0 || terms > ResultColumns.MAX_TERMS) {
      throw new InvalidCiphertextException("a sum has more terms than it has room for");
    }
    BigInteger packed =
        shared
            ? key.decrypt(SharedCiphertext.parse(ResultColumns.RANGE, sum.toByteArray()), terms)
            : key.decrypt(
                AfghCiphertext.parse(key.publicKey(), ResultColumns.RANGE, sum.toByteArray()),
                terms);
    BigInteger total = packed.shiftRight(ResultColumns.COUNT_BITS);
    long present = packed.subtract(total.shiftLeft(ResultColumns.COUNT_BITS)).longValueExact();
    if (present > terms) {
      throw new InvalidCiphertextException("a sum counts more values than it has terms");
    }
    return List.of(Value.of(present), new Value.Decimal(new BigDecimal(total, scale)));
  }
}
