package io.secstream.protocol.internal.keys.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Certificates;
import io.secstream.protocol.internal.wire.EnrolRequest;
import io.secstream.protocol.internal.wire.EnrolmentToken;
import io.secstream.protocol.internal.wire.RenewRequest;
import io.secstream.protocol.internal.wire.Role;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls the key manager under a folder's certificate, which it renews when asked to. Thread-safe.
 */
public final class KeyClient {
  private static final Logger LOG = LoggerFactory.getLogger(KeyClient.class);

  private static final Duration SHORTEST_RENEWAL_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_RENEWAL_PAUSE = Duration.ofHours(1);

  private record Session(Connection connection, Instant expiry) {}

  private final IdentityFolder folder;
  private final URI server;
  private volatile Session session;
  private volatile Duration renewalPause = Duration.ZERO;
  private long renewalFailedNanos;

  public KeyClient(IdentityFolder folder, URI server) {
    this.folder = folder;
    this.server = server;
    this.session = open(folder, server);
  }

  /** Spends a token on a certificate, which goes into the folder. Returns the role that it has. */
  public static Role enrol(String tokenText, IdentityFolder folder) {
    try {
      EnrolmentToken token = TokenText.read(tokenText);
      URI server = new URI(token.getUrl());
      Connection anonymous = new Connection(server, PinnedAuthority.context(token.getAuthority()));
      KeyPair key = folder.enrollingKey();
      Certificates issued =
          anonymous
              .call(
                  Route.ENROL,
                  EnrolRequest.newBuilder()
                      .setCredential(token.getCredential())
                      .setSecret(token.getSecret())
                      .setPublicKey(publicHalf(key))
                      .build())
              .message();
      folder.write(key, issued, server);
      return issued.getRole();
    } catch (FormatException e) {
      throw Reason.INVALID.because(String.valueOf(e.getMessage()));
    } catch (URISyntaxException e) {
      throw Reason.INVALID.because("the token is damaged");
    } catch (IOException | GeneralSecurityException e) {
      throw cannotStore(folder, e);
    }
  }

  /** Makes a call, and throws {@link KeyServiceException} unless it succeeds. */
  public <Q extends MessageLite, A extends MessageLite> A call(Route<Q, A> route, Q request) {
    Session used = unexpired();
    Connection.Answer<A> answer;
    try {
      answer = used.connection().call(route, request);
    } catch (KeyServiceException e) {
      if (e.reason() != Reason.UNKNOWN_CALLER) {
        throw e;
      }
      // Another process that shares the folder may have renewed it.
      used = open(folder, server);
      session = used;
      answer = used.connection().call(route, request);
    }
    if (answer.renew()) {
      renewIfDue(used);
    } else {
      renewalPause = Duration.ZERO;
    }
    return answer.message();
  }

  /**
   * How long it leaves a renewal that has failed; zero if none is owed. Until one succeeds the
   * server holds no answer back, so whoever calls in a loop must pause by itself.
   */
  public Duration renewalPause() {
    return renewalPause;
  }

  /** Gets a certificate for a new key. */
  public synchronized void renew() {
    KeyPair key = Tls.newKeyPair();
    Certificates issued =
        unexpired()
            .connection()
            .call(Route.RENEW, RenewRequest.newBuilder().setPublicKey(publicHalf(key)).build())
            .message();
    try {
      folder.write(key, issued, server);
    } catch (IOException e) {
      throw cannotStore(folder, e);
    }
    session = open(folder, server);
  }

  /** Each attempt enters the server's audit log, so a folder that stays full gets ever fewer. */
  private synchronized void renewIfDue(Session used) {
    Duration pause = renewalPause;
    if (!session.equals(used)
        || (!pause.isZero() && System.nanoTime() - renewalFailedNanos < pause.toNanos())) {
      return;
    }
    try {
      renew();
      renewalPause = Duration.ZERO;
    } catch (KeyServiceException e) {
      LOG.warn("The certificate in {} is not renewed yet: {}", folder.path(), e.getMessage());
      renewalFailedNanos = System.nanoTime();
      renewalPause =
          pause.isZero()
              ? SHORTEST_RENEWAL_PAUSE
              : Collections.min(List.of(pause.multipliedBy(2), LONGEST_RENEWAL_PAUSE));
    }
  }

  private Session unexpired() {
    if (session.expiry().isBefore(Instant.now())) {
      // Another process that shares the folder may have renewed it.
      session = open(folder, server);
      if (session.expiry().isBefore(Instant.now())) {
        throw Reason.UNKNOWN_CALLER.because(
            "the certificate in %s expired at %s; enrol again with a new token"
                .formatted(folder.path(), session.expiry()));
      }
    }
    return session;
  }

  private static Session open(IdentityFolder folder, URI server) {
    IdentityFolder.Identity identity = folder.read();
    return new Session(
        new Connection(server, identity.context()),
        identity.certificate().getNotAfter().toInstant());
  }

  private static ByteString publicHalf(KeyPair key) {
    return ByteString.copyFrom(key.getPublic().getEncoded());
  }

  private static KeyServiceException cannotStore(IdentityFolder folder, Exception problem) {
    return Reason.FAILED.because(
        "cannot keep a certificate in " + folder.path() + ": " + problem, problem);
  }
}
