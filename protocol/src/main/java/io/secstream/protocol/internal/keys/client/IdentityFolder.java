package io.secstream.protocol.internal.keys.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Certificates;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.bouncycastle.util.io.pem.PemObject;

/** Where a device, a trusted host or an operator keeps what it shows to the key manager. */
public record IdentityFolder(Path path) {
  /** What one reading of the folder gave. */
  record Identity(SSLContext context, X509Certificate certificate) {}

  public boolean exists() {
    return Files.exists(identityFile());
  }

  /** The key and its certificate share a file, so that a power cut cannot part them. */
  public void write(KeyPair key, Certificates issued, URI server) throws IOException {
    PrivateFiles.createFolder(path);
    PrivateFiles.write(serverFile(), (server + "\n").getBytes(UTF_8));
    if (issued.getSignersCount() > 0) {
      Pem.write(
          path.resolve("signers.pem"),
          issued.getSignersList().stream()
              .map(signer -> new PemObject(Pem.PUBLIC_KEY, signer.toByteArray()))
              .toList());
    }
    Pem.write(
        identityFile(),
        List.of(
            new PemObject(Pem.PRIVATE_KEY, key.getPrivate().getEncoded()),
            new PemObject(Pem.CERTIFICATE, issued.getCertificate().toByteArray()),
            new PemObject(Pem.CERTIFICATE, issued.getAuthority().toByteArray())));
    Files.deleteIfExists(enrollingFile());
  }

  /** The key manager that it was enrolled with. */
  public URI server() {
    try {
      return URI.create(Files.readString(serverFile()).strip());
    } catch (IOException | IllegalArgumentException e) {
      throw unusable(serverFile(), e);
    }
  }

  /** The certificate by which it knows the key manager, as PEM. It is no secret. */
  public String authority() {
    try {
      byte[] certificate =
          Pem.read(identityFile(), Pem.PRIVATE_KEY, Pem.CERTIFICATE, Pem.CERTIFICATE).get(2);
      return Pem.text(List.of(new PemObject(Pem.CERTIFICATE, certificate)));
    } catch (IOException e) {
      throw unusable(identityFile(), e);
    }
  }

  Identity read() {
    try {
      List<byte[]> blocks =
          Pem.read(identityFile(), Pem.PRIVATE_KEY, Pem.CERTIFICATE, Pem.CERTIFICATE);
      X509Certificate own = Tls.certificate(blocks.get(1));
      return new Identity(
          Tls.context(
              Tls.privateKey(blocks.get(0)), List.of(own), List.of(Tls.certificate(blocks.get(2)))),
          own);
    } catch (IOException | GeneralSecurityException e) {
      throw unusable(identityFile(), e);
    }
  }

  /** Stored before it is sent, so that a token whose answer was lost can be sent again. */
  KeyPair enrollingKey() throws IOException, GeneralSecurityException {
    if (Files.exists(enrollingFile())) {
      List<byte[]> blocks = Pem.read(enrollingFile(), Pem.PRIVATE_KEY, Pem.PUBLIC_KEY);
      return new KeyPair(Tls.publicKey(blocks.get(1)), Tls.privateKey(blocks.get(0)));
    }
    KeyPair key = Tls.newKeyPair();
    PrivateFiles.createFolder(path);
    Pem.write(
        enrollingFile(),
        List.of(
            new PemObject(Pem.PRIVATE_KEY, key.getPrivate().getEncoded()),
            new PemObject(Pem.PUBLIC_KEY, key.getPublic().getEncoded())));
    return key;
  }

  /** A device's keys. */
  public Path bundleFile() {
    return path.resolve("keys.bundle");
  }

  private Path identityFile() {
    return path.resolve("identity.pem");
  }

  private Path serverFile() {
    return path.resolve("server.url");
  }

  private Path enrollingFile() {
    return path.resolve("enrolling.pem");
  }

  private KeyServiceException unusable(Path file, Exception problem) {
    return Reason.UNKNOWN_CALLER.because(
        problem instanceof NoSuchFileException
            ? path
                + " holds no certificate; 'secstream keys init' makes the first ones, and a token any other"
            : "cannot use %s (%s); enrol again with a new token".formatted(file, problem),
        problem);
  }
}
