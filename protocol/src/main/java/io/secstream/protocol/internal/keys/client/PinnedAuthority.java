package io.secstream.protocol.internal.keys.client;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.tls.Tls;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/** Trusts the authority whose digest a token has, so that the token goes to no other server. */
final class PinnedAuthority extends X509ExtendedTrustManager {
  private final ByteString digest;

  private PinnedAuthority(ByteString digest) {
    this.digest = digest;
  }

  static SSLContext context(ByteString digest) throws GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, new TrustManager[] {new PinnedAuthority(digest)}, null);
    return context;
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    anchoredIn(chain).checkServerTrusted(chain, type, engine);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    anchoredIn(chain).checkServerTrusted(chain, type, socket);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    anchoredIn(chain).checkServerTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    checkClientTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    checkClientTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    throw new CertificateException("a token is for calling servers");
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }

  private X509ExtendedTrustManager anchoredIn(X509Certificate[] chain) throws CertificateException {
    // Never the first: anyone can put the authority's public key into a certificate of their own.
    X509Certificate anchor =
        Arrays.stream(chain)
            .skip(1)
            .filter(link -> Tls.sha256(link.getPublicKey().getEncoded()).equals(digest))
            .findFirst()
            .orElseThrow(() -> new CertificateException("the token is of another authority"));
    try {
      return Tls.trusting(List.of(anchor));
    } catch (GeneralSecurityException e) {
      throw new CertificateException(e);
    }
  }
}
