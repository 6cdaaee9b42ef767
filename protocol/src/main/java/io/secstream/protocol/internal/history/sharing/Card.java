package io.secstream.protocol.internal.history.sharing;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.Signatures;
import io.secstream.protocol.internal.wire.RecipientCard;
import io.secstream.protocol.internal.wire.Signed;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a recipient hands out: a name and an AFGH public key, signed by the key of its passes. */
public final class Card {
  public static final String PURPOSE = "recipient-card";

  private static final Format FORMAT = Format.RECIPIENT_CARD;
  private static final String PREFIX = "ssc-";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}");
  private static final Pattern WRAPPING = Pattern.compile("[\\h\\v>]");
  private static final int MAX_BYTES = 1024;
  private static final int P256_KEY_INFO_BYTES = 91;
  private static final int FINGERPRINT_BYTES = 16;

  private final Signed signed;
  private final RecipientCard content;

  private Card(Signed signed) {
    this.signed = signed;
    this.content =
        FORMAT.parse(
            signed.getMessage().toByteArray(), RecipientCard.parser(), RecipientCard::getVersion);
  }

  /** One that was {@link #checked} before it was stored. */
  public static Card known(Signed signed) {
    return new Card(signed);
  }

  /** Throws a {@code FormatException} that says what is wrong, unless all of it is sound. */
  public static Card checked(Signed signed) {
    if (signed.getSerializedSize() > MAX_BYTES) {
      throw FORMAT.malformed("it has more than " + MAX_BYTES + " bytes");
    }
    Card card = new Card(signed);
    if (signed.getSigner().size() != P256_KEY_INFO_BYTES || !Signatures.holds(PURPOSE, signed)) {
      throw FORMAT.malformed("its signature is wrong");
    }
    if (!isName(card.name())) {
      throw FORMAT.malformed("its name is not allowed");
    }
    try {
      var unused = card.publicKey();
    } catch (InvalidKeyMaterialException e) {
      throw FORMAT.malformed("its key is unusable. " + e.getMessage());
    }
    return card;
  }

  /** Reads and checks what {@link #toText} wrote. */
  public static Card parse(String text) {
    String line = unwrapped(text);
    if (!line.startsWith(PREFIX)) {
      throw FORMAT.malformed(
          "it does not begin with '"
              + PREFIX
              + "'; a card is the .pub file that 'secstream share key' makes");
    }
    try {
      return checked(
          Signed.parseFrom(Base64.getUrlDecoder().decode(line.substring(PREFIX.length()))));
    } catch (IllegalArgumentException | InvalidProtocolBufferException e) {
      throw FORMAT.malformed("it is cut off or damaged, or has other text after it");
    }
  }

  /** A card's or a key file's text, without the breaks, spaces and quote marks that e-mail adds. */
  public static String unwrapped(String text) {
    return WRAPPING.matcher(text).replaceAll("");
  }

  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  public String toText() {
    return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(signed.toByteArray());
  }

  public Signed signed() {
    return signed;
  }

  public String name() {
    return content.getName();
  }

  /** The SubjectPublicKeyInfo by which the history service knows the recipient. */
  public ByteString signer() {
    return signed.getSigner();
  }

  /** It costs two pairings each time. */
  public AfghPublicKey publicKey() {
    return AfghPublicKey.parse(content.getPublicKey().toByteArray());
  }

  /** Of the name and both keys, for two people to compare. */
  public String fingerprint() {
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-256")
              .digest(signer().concat(signed.getMessage()).toByteArray());
      return HexFormat.of()
          .formatHex(digest, 0, FINGERPRINT_BYTES)
          .replaceAll("(.{4})(?!$)", "$1-");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  /** Whether it is another card with this one's name or one of its keys. */
  public boolean clashesWith(Card other) {
    return !equals(other)
        && (name().equals(other.name())
            || signer().equals(other.signer())
            || content.getPublicKey().equals(other.content.getPublicKey()));
  }

  /** One message has many signatures, so those do not count. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Card card
        && signer().equals(card.signer())
        && content.equals(card.content);
  }

  @Override
  public int hashCode() {
    return signer().hashCode();
  }

  @Override
  public String toString() {
    return "'" + name() + "' (" + fingerprint() + ")";
  }
}
