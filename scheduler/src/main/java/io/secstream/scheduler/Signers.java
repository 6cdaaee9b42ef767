package io.secstream.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.scheduler.internal.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The owner's public keys, from a PEM file on the trusted host. */
final class Signers {
  private static final Pattern PUBLIC_KEY =
      Pattern.compile("-----BEGIN PUBLIC KEY-----([^-]+)-----END PUBLIC KEY-----");

  private final List<PublicKey> keys = new ArrayList<>();

  Signers(Path file) throws RefusedException {
    try {
      Matcher block = PUBLIC_KEY.matcher(Files.readString(file));
      while (block.find()) {
        byte[] encoded = Base64.getMimeDecoder().decode(block.group(1));
        keys.add(KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(encoded)));
      }
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new RefusedException("the owner's keys cannot be read from " + file + ": " + e);
    }
    if (keys.isEmpty()) {
      throw new RefusedException(file + " holds no PUBLIC KEY block");
    }
  }

  boolean haveSigned(String text, String signatureInBase64) {
    return keys.stream().anyMatch(key -> hasSigned(key, text, signatureInBase64));
  }

  private static boolean hasSigned(PublicKey key, String text, String signatureInBase64) {
    try {
      Signature verifier = Signature.getInstance("SHA256withECDSA");
      verifier.initVerify(key);
      verifier.update(text.getBytes(UTF_8));
      return verifier.verify(Base64.getDecoder().decode(signatureInBase64));
    } catch (GeneralSecurityException | IllegalArgumentException malformed) {
      return false;
    }
  }
}
