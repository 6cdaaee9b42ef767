package io.secstream.protocol.internal.keys.client;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.EnrolmentToken;
import java.util.Base64;

/** An enrolment token as one word, which people and provisioning tools pass on. */
public final class TokenText {
  private static final String PREFIX = "sst-";
  private static final int DIGEST_BYTES = 32;

  public static final int SECRET_BYTES = 16;

  private TokenText() {}

  public static String write(EnrolmentToken.Builder token) {
    return PREFIX
        + Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(token.setVersion(Format.TOKEN.version()).build().toByteArray());
  }

  public static EnrolmentToken read(String text) {
    if (!text.strip().startsWith(PREFIX)) {
      throw Format.TOKEN.malformed("it does not start with " + PREFIX);
    }
    byte[] bytes;
    try {
      bytes = Base64.getUrlDecoder().decode(text.strip().substring(PREFIX.length()));
    } catch (IllegalArgumentException e) {
      throw Format.TOKEN.malformed("it is cut off or damaged");
    }
    EnrolmentToken token =
        Format.TOKEN.parse(bytes, EnrolmentToken.parser(), EnrolmentToken::getVersion);
    if (token.getAuthority().size() != DIGEST_BYTES || token.getSecret().size() != SECRET_BYTES) {
      throw Format.TOKEN.malformed("it is cut off or damaged");
    }
    return token;
  }
}
