package io.secstream.history.internal.service;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.HistoryRoute.Standing;
import io.secstream.protocol.internal.history.Passes;
import io.secstream.protocol.internal.history.Signatures;
import io.secstream.protocol.internal.wire.HistoryPass;
import io.secstream.protocol.internal.wire.Signed;
import io.secstream.runtime.internal.table.Recent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.jspecify.annotations.Nullable;

/**
 * Checks passes. The owner's are those that a key in the file of signers has signed. Thread-safe.
 */
final class Doorkeeper {
  private static final String SCHEME = "Bearer ";
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
  private static final int PASSES_KEPT = 1024;

  private final Path signers;
  private final Clock clock;
  private final Recent<Signed, Optional<String>> purposes = new Recent<>(PASSES_KEPT);

  Doorkeeper(Path signers, Clock clock) {
    this.signers = signers;
    this.clock = clock;
    if (owners().isEmpty()) {
      throw Problem.INVALID.because(
          signers
              + " has no public key; copy signers.pem from a trusted host's certificate folder");
    }
  }

  Bearer admit(@Nullable String authorization, HistoryRoute<?, ?> route) {
    Signed signed = signedIn(authorization);
    boolean recipients = purposeOf(signed).equals(Passes.RECIPIENTS_PURPOSE);
    HistoryPass pass = passIn(signed);
    long left = pass.getExpiryMillis() - clock.millis();
    if (left < 0 || left > Passes.LIFETIME.plus(CLOCK_SKEW).toMillis()) {
      throw Problem.UNKNOWN_CALLER.because(
          "the pass has expired, or is from the future; check the clocks of both machines");
    }
    boolean owners = !recipients && owners().contains(signed.getSigner());
    // As a recipient, the owner would be shown an empty history. The key manager's routes refuse
    // it.
    if (!owners && !recipients && !pass.getKeyManager()) {
      throw Problem.UNKNOWN_CALLER.because(
          "the history service does not know the key that signed the owner's pass; give it the present signers.pem");
    }
    Standing standing =
        !owners ? Standing.RECIPIENT : pass.getKeyManager() ? Standing.KEY_MANAGER : Standing.OWNER;
    if (standing.compareTo(route.least()) < 0) {
      throw Problem.FORBIDDEN.because(
          standing == Standing.OWNER
              ? "only the key manager may call '" + route.name() + "'"
              : "only the owner may call '"
                  + route.name()
                  + "'; if the signing key was replaced, give the history service the new signers.pem");
    }
    return new Bearer(pass.getApp(), standing, signed.getSigner());
  }

  private static Signed signedIn(@Nullable String authorization) {
    if (authorization == null || !authorization.startsWith(SCHEME)) {
      throw Problem.UNKNOWN_CALLER.because("this call needs a pass");
    }
    try {
      return Signed.parseFrom(
          Base64.getUrlDecoder().decode(authorization.substring(SCHEME.length())));
    } catch (IllegalArgumentException | InvalidProtocolBufferException e) {
      throw Problem.UNKNOWN_CALLER.because("the pass is damaged", e);
    }
  }

  private synchronized String purposeOf(Signed signed) {
    return purposes
        .get(
            signed,
            () ->
                Stream.of(Passes.PURPOSE, Passes.RECIPIENTS_PURPOSE)
                    .filter(purpose -> Signatures.holds(purpose, signed))
                    .findFirst())
        .orElseThrow(() -> Problem.UNKNOWN_CALLER.because("the pass has a wrong signature"));
  }

  private static HistoryPass passIn(Signed signed) {
    HistoryPass pass =
        Format.HISTORY_PASS.parse(
            signed.getMessage().toByteArray(), HistoryPass.parser(), HistoryPass::getVersion);
    if (!pass.getApp().matches("[\\w-]{1,64}")) {
      throw Problem.UNKNOWN_CALLER.because("the pass names no app");
    }
    return pass;
  }

  /** Read for each call, so that a replaced key stops counting at once. */
  private Set<ByteString> owners() {
    Set<ByteString> keys = new HashSet<>();
    try (PemReader pem = new PemReader(Files.newBufferedReader(signers))) {
      for (PemObject block; (block = pem.readPemObject()) != null; ) {
        if (block.getType().equals("PUBLIC KEY")) {
          keys.add(ByteString.copyFrom(block.getContent()));
        }
      }
      return keys;
    } catch (IOException | DecoderException e) {
      throw Problem.FAILED.because(
          "the history service cannot read " + signers + " as PEM; check history.signers", e);
    }
  }
}
