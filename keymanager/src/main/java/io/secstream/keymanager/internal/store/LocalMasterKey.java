package io.secstream.keymanager.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.keymanager.internal.store.KeyStoreException.Problem;
import io.secstream.protocol.internal.wire.WrappedKeys;
import java.text.Normalizer;
import java.util.Base64;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/** A master key that this process is given: 32 random bytes, or a passphrase. */
public final class LocalMasterKey implements MasterKey {
  public static final int SHORTEST_PASSPHRASE = 12;

  // RFC 9106's choice for machines without gigabytes to spare.
  private static final int MEMORY_KIB = 64 * 1024;
  private static final int PASSES = 3;
  private static final int SALT_BYTES = 16;

  /** A backup from elsewhere must not be able to ask for any amount of work. */
  private static final int MOST_TIMES_THE_COST = 8;

  private static final byte[] PURPOSE = "store keys".getBytes(UTF_8);

  private final SecretBytes secret;
  private final boolean passphrase;

  private LocalMasterKey(SecretBytes secret, boolean passphrase) {
    this.secret = secret;
    this.passphrase = passphrase;
  }

  /** Keyboards differ in how they compose accents, so the text is normalized. */
  public static LocalMasterKey ofPassphrase(String passphrase) {
    return new LocalMasterKey(
        SecretBytes.copyOf(Normalizer.normalize(passphrase, Normalizer.Form.NFC).getBytes(UTF_8)),
        true);
  }

  /** Empty unless the text is 32 bytes in base64. */
  public static Optional<LocalMasterKey> ofText(String text) {
    String key = text.strip();
    return key.matches("[A-Za-z0-9+/]{43}=?")
        ? Optional.of(
            new LocalMasterKey(SecretBytes.copyOf(Base64.getDecoder().decode(key)), false))
        : Optional.empty();
  }

  /** A new key, as {@link #ofText} reads it. */
  public static String randomText() {
    return Base64.getEncoder().encodeToString(SecretBytes.random(AesGcm.KEY_BYTES).reveal()) + "\n";
  }

  @Override
  public byte[] wrap(SecretBytes keys) {
    WrappedKeys.Builder wrapped = WrappedKeys.newBuilder();
    if (passphrase) {
      wrapped
          .setMemoryKib(MEMORY_KIB)
          .setPasses(PASSES)
          .setSalt(ByteString.copyFrom(SecretBytes.random(SALT_BYTES).reveal()));
    }
    wrapped.setSealed(ByteString.copyFrom(cipher(wrapped.build()).seal(keys.reveal(), PURPOSE)));
    return wrapped.setChecksum(checksum(wrapped.build())).build().toByteArray();
  }

  @Override
  public SecretBytes unwrap(byte[] bytes) {
    WrappedKeys wrapped = parse(bytes);
    if (wrapped.getSalt().isEmpty() == passphrase) {
      throw new KeyStoreException(
          Problem.WRONG_KEY,
          passphrase
              ? "it is under a master key, not a passphrase"
              : "it is under a passphrase, not a master key");
    }
    try {
      return SecretBytes.copyOf(cipher(wrapped).open(wrapped.getSealed().toByteArray(), PURPOSE));
    } catch (InvalidCiphertextException e) {
      throw new KeyStoreException(
          Problem.WRONG_KEY, "the " + (passphrase ? "passphrase" : "master key") + " is wrong", e);
    }
  }

  private static WrappedKeys parse(byte[] bytes) {
    try {
      WrappedKeys wrapped = WrappedKeys.parseFrom(bytes);
      if (wrapped.getChecksum() == checksum(wrapped)
          && !wrapped.getSealed().isEmpty()
          && Integer.toUnsignedLong(wrapped.getMemoryKib()) <= MOST_TIMES_THE_COST * MEMORY_KIB
          && Integer.toUnsignedLong(wrapped.getPasses()) <= MOST_TIMES_THE_COST * PASSES) {
        return wrapped;
      }
    } catch (InvalidProtocolBufferException e) {
      throw KeyStoreException.damaged("its wrapped keys cannot be read");
    }
    throw KeyStoreException.damaged("its wrapped keys fail their check");
  }

  private AesGcm cipher(WrappedKeys costs) {
    if (!passphrase) {
      return new AesGcm(secret);
    }
    Argon2BytesGenerator argon2 = new Argon2BytesGenerator();
    argon2.init(
        new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
            .withMemoryAsKB(costs.getMemoryKib())
            .withIterations(costs.getPasses())
            .withParallelism(1)
            .withSalt(costs.getSalt().toByteArray())
            .build());
    byte[] key = new byte[AesGcm.KEY_BYTES];
    argon2.generateBytes(secret.reveal(), key);
    return new AesGcm(SecretBytes.copyOf(key));
  }

  private static int checksum(WrappedKeys wrapped) {
    CRC32C checksum = new CRC32C();
    checksum.update(wrapped.toBuilder().clearChecksum().build().toByteArray());
    return (int) checksum.getValue();
  }
}
