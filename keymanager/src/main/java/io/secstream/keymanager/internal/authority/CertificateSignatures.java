package io.secstream.keymanager.internal.authority;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.StoredKeyPair;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.util.PublicKeyFactory;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * ECDSA with SHA-256 on certificates. Java signs, since it does so in constant time. Bouncy Castle
 * verifies, which needs no secret, since Java 17 would take several times as long.
 */
final class CertificateSignatures {
  private static final AlgorithmIdentifier ECDSA =
      new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);

  /** The public key that verified each certificate in use, so that a connection pays only once. */
  private static final Map<X509Certificate, ByteString> VERIFIED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private CertificateSignatures() {}

  static ContentSigner signer(StoredKeyPair key)
      throws GeneralSecurityException, OperatorCreationException {
    return new JcaContentSignerBuilder(KeyPairs.SIGNATURE)
        .build(Tls.privateKey(key.getPrivateKey().toByteArray()));
  }

  static boolean isSignedBy(X509Certificate certificate, StoredKeyPair key) {
    if (key.getPublicKey().equals(VERIFIED.get(certificate))) {
      return true;
    }
    boolean signed = verify(certificate, key.getPublicKey());
    if (signed) {
      VERIFIED.put(certificate, key.getPublicKey());
    }
    return signed;
  }

  private static boolean verify(X509Certificate certificate, ByteString publicKey) {
    if (!ECDSA.getAlgorithm().getId().equals(certificate.getSigAlgOID())) {
      return false;
    }
    try {
      Signer verifier = new DSADigestSigner(new ECDSASigner(), new SHA256Digest());
      verifier.init(/* forSigning= */ false, PublicKeyFactory.createKey(publicKey.toByteArray()));
      byte[] signed = certificate.getTBSCertificate();
      verifier.update(signed, 0, signed.length);
      return verifier.verifySignature(certificate.getSignature());
    } catch (IOException | CertificateEncodingException e) {
      return false;
    }
  }
}
