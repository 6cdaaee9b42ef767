package io.secstream.crypto.internal.primitive;

import io.secstream.crypto.CryptoException;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA256 under one key, as a pseudorandom function. Thread-safe. */
public final class Hmac {
  public static final int BYTES = 32;

  private static final String ALGORITHM = "HmacSHA256";
  private static final ThreadLocal<Mac> MAC = ThreadLocal.withInitial(Hmac::newMac);

  private final SecretKeySpec key;

  public Hmac(byte[] key) {
    this.key = new SecretKeySpec(key, ALGORITHM);
  }

  /** The tag of the parts, joined without separators. */
  public byte[] of(byte[]... parts) {
    Mac mac = MAC.get();
    try {
      mac.init(key);
    } catch (GeneralSecurityException e) {
      throw unsupported(e);
    }
    for (byte[] part : parts) {
      mac.update(part);
    }
    return mac.doFinal();
  }

  private static Mac newMac() {
    try {
      return Mac.getInstance(ALGORITHM);
    } catch (GeneralSecurityException e) {
      throw unsupported(e);
    }
  }

  private static CryptoException unsupported(GeneralSecurityException cause) {
    return new CryptoException("This Java platform cannot run HMAC-SHA256", cause);
  }
}
