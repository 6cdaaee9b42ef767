package io.secstream.protocol.internal.history;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Signed;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;

/** Signs messages for one purpose each, so that no signature serves another. */
public final class Signatures {
  private static final String ALGORITHM = "SHA256withECDSA";

  private static final ByteString PREFIX = ByteString.copyFromUtf8("secstream/");

  private Signatures() {}

  /** Whether a plain signature of these bytes could be taken for one of some purpose. */
  public static boolean claimsPurpose(ByteString bytes) {
    return bytes.startsWith(PREFIX);
  }

  public static Signed sign(String purpose, MessageLite message, KeyPair key) {
    ByteString bytes = message.toByteString();
    try {
      Signature signature = Signature.getInstance(ALGORITHM);
      signature.initSign(key.getPrivate());
      signature.update(signedBytes(purpose, bytes));
      return Signed.newBuilder()
          .setMessage(bytes)
          .setSigner(ByteString.copyFrom(key.getPublic().getEncoded()))
          .setSignature(ByteString.copyFrom(signature.sign()))
          .build();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("the signing key is unusable", e);
    }
  }

  /**
   * Whether the signer that it names has signed it for this purpose. The caller judges the signer.
   */
  public static boolean holds(String purpose, Signed signed) {
    try {
      Signature signature = Signature.getInstance(ALGORITHM);
      signature.initVerify(Tls.publicKey(signed.getSigner().toByteArray()));
      signature.update(signedBytes(purpose, signed.getMessage()));
      return signature.verify(signed.getSignature().toByteArray());
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static byte[] signedBytes(String purpose, ByteString message) {
    return PREFIX.concat(ByteString.copyFromUtf8(purpose + "\0")).concat(message).toByteArray();
  }
}
