package io.secstream.protocol.internal.keys.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import java.nio.ByteBuffer;

/**
 * The {@code random} scheme for one stream of one boot of a device. The key is new with each boot,
 * and the nonce is the column and the sequence number, so no pair of them is ever used twice.
 */
public final class BootCipher {
  private final AesGcm cipher;
  private final byte[] contractId;

  public BootCipher(SecretBytes deviceKey, ByteString boot, String stream, long contractId) {
    this.cipher =
        new AesGcm(
            deviceKey.derive(
                AesGcm.KEY_BYTES,
                "boot".getBytes(UTF_8),
                boot.toByteArray(),
                stream.getBytes(UTF_8)));
    this.contractId = ByteBuffer.allocate(Long.BYTES).putLong(contractId).array();
  }

  /** The key that one device gets from its family's root, which only the trusted side holds. */
  public static SecretBytes deviceKey(SecretBytes root, ByteString pseudonym) {
    return root.derive(AesGcm.KEY_BYTES, "device".getBytes(UTF_8), pseudonym.toByteArray());
  }

  public byte[] encrypt(int column, long sequence, byte[] plaintext) {
    return cipher.encrypt(nonce(column, sequence), plaintext, contractId);
  }

  public byte[] decrypt(int column, long sequence, byte[] ciphertext) {
    return cipher.decrypt(nonce(column, sequence), ciphertext, contractId);
  }

  private static byte[] nonce(int column, long sequence) {
    return ByteBuffer.allocate(AesGcm.NONCE_BYTES).putInt(column).putLong(sequence).array();
  }
}
