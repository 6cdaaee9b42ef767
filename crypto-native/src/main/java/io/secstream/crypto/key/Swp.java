package io.secstream.crypto.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.SearchConstruction;
import io.secstream.crypto.evaluate.SearchToken;
import io.secstream.crypto.internal.format.SearchHeader;
import io.secstream.crypto.internal.key.comparable.Coins;
import io.secstream.crypto.internal.primitive.Hmac;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Searchable encryption after Song, Wagner and Perrig. {@link
 * io.secstream.crypto.evaluate.SearchCiphertext} searches what this encrypts.
 *
 * <p>A token is a run of characters between ASCII white space, compared byte for byte in UTF-8 and
 * padded to a declared size. Encryption is randomised, and reveals how many tokens the {@link
 * SearchConstruction} keeps. Each search token that is handed out reveals where that token occurs.
 * Thread-safe.
 */
public final class Swp {
  /** The most that one text may keep. */
  public static final int MAX_TOKENS = 65_535;

  private static final Pattern TOKEN = Pattern.compile("[^ \\t\\n\\x0B\\f\\r]+");
  private static final byte[] NO_DATA = {};

  private final SearchHeader header;
  private final AesSiv tokens;
  private final Hmac tokenKeys;
  private final Hmac stream;
  private final SecureRandom entropy = new SecureRandom();

  /**
   * The key of a seed and these parameters. Other parameters give an unrelated key.
   *
   * @param seed at least 16 random bytes
   * @param maxTokenBytes from 7 to 255; every token takes 17 bytes more than this
   */
  public Swp(SecretBytes seed, SearchConstruction construction, int maxTokenBytes) {
    if (maxTokenBytes < SearchHeader.LEAST_TOKEN_LIMIT
        || maxTokenBytes > SearchHeader.GREATEST_TOKEN_LIMIT) {
      throw new IllegalArgumentException(
          "Tokens are padded to between %d and %d bytes, not %d"
              .formatted(
                  SearchHeader.LEAST_TOKEN_LIMIT,
                  SearchHeader.GREATEST_TOKEN_LIMIT,
                  maxTokenBytes));
    }
    SchemeSecrets secrets = new SchemeSecrets(seed, "swp", construction + "/" + maxTokenBytes);
    header = new SearchHeader(construction, maxTokenBytes, secrets.id());
    tokens = new AesSiv(secrets.key("token", AesSiv.KEY_BYTES));
    tokenKeys = new Hmac(secrets.key("check", Hmac.BYTES).reveal());
    stream = new Hmac(secrets.key("stream", Hmac.BYTES).reveal());
  }

  /**
   * The wire form of a text.
   *
   * @throws PlaintextRangeException if a token is too long or not Unicode, or there are too many
   */
  public byte[] encrypt(String text) {
    List<String> kept = keptTokens(text);
    byte[] nonce = new byte[SearchHeader.NONCE_BYTES];
    entropy.nextBytes(nonce);
    byte[] ciphertext = new byte[header.offsetOf(kept.size())];
    ByteBuffer out = header.write(SearchHeader.TEXT, ciphertext);
    out.putShort((short) kept.size()).put(nonce);
    Coins coins = coinsOf(ciphertext);
    for (String token : kept) {
      byte[] block = encryptToken(token);
      byte[] random = coins.bytes(header.leftBytes());
      maskCheck(block, random);
      maskLeft(block, random);
      out.put(block);
    }
    return ciphertext;
  }

  /**
   * The tokens that the construction kept, in their stored order. White space is not kept.
   *
   * @throws InvalidCiphertextException if the bytes are damaged or of another key
   */
  public List<String> decrypt(byte[] ciphertext) {
    SearchHeader found = SearchHeader.read(ciphertext, SearchHeader.TEXT);
    if (!found.equals(header)) {
      throw refusal("it names the key " + found);
    }
    int blocks = header.blocksIn(ciphertext);
    Coins coins = coinsOf(ciphertext);
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < blocks; i++) {
      byte[] block = Arrays.copyOfRange(ciphertext, header.offsetOf(i), header.offsetOf(i + 1));
      byte[] random = coins.bytes(header.leftBytes());
      maskLeft(block, random);
      maskCheck(block, random);
      kept.add(decryptToken(block));
    }
    return List.copyOf(kept);
  }

  /**
   * What finds this token in the ciphertexts of this key.
   *
   * @throws PlaintextRangeException unless it is exactly one token that {@link #encrypt} would take
   */
  public SearchToken searchToken(String token) {
    if (!TOKEN.matcher(token).matches()) {
      throw new PlaintextRangeException("A search token is not empty and holds no white space");
    }
    byte[] block = encryptToken(token);
    byte[] bytes = new byte[header.searchTokenBytes()];
    header.write(SearchHeader.TOKEN, bytes).put(block).put(keyOf(block));
    return SearchToken.parse(bytes);
  }

  @Override
  public String toString() {
    return header.toString();
  }

  private List<String> keptTokens(String text) {
    Stream<String> all = TOKEN.matcher(text).results().map(match -> match.group());
    List<String> kept =
        (header.construction().keepsRepeats() ? all : all.distinct())
            .limit(MAX_TOKENS + 1)
            .collect(Collectors.toCollection(ArrayList::new));
    if (kept.size() > MAX_TOKENS) {
      throw new PlaintextRangeException("A text has more than " + MAX_TOKENS + " tokens");
    }
    if (!header.construction().keepsOrder()) {
      Collections.shuffle(kept, entropy);
    }
    return kept;
  }

  private byte[] encryptToken(String token) {
    byte[] bytes = token.getBytes(UTF_8);
    if (!new String(bytes, UTF_8).equals(token)) {
      throw new PlaintextRangeException("A token holds half of a surrogate pair");
    }
    if (bytes.length > header.maxTokenBytes()) {
      throw new PlaintextRangeException(
          "A token is longer than the declared " + header.maxTokenBytes() + " bytes");
    }
    ByteBuffer padded = ByteBuffer.allocate(1 + header.maxTokenBytes());
    return tokens.encrypt(padded.put((byte) bytes.length).put(bytes).array(), NO_DATA);
  }

  private String decryptToken(byte[] block) {
    try {
      byte[] padded = tokens.decrypt(block, NO_DATA);
      return new String(padded, 1, Byte.toUnsignedInt(padded[0]), UTF_8);
    } catch (InvalidCiphertextException e) {
      throw refusal("it is damaged");
    }
  }

  /** The stream depends on the count too, so that dropping blocks spoils the others. */
  private Coins coinsOf(byte[] ciphertext) {
    return new Coins(stream, Arrays.copyOf(ciphertext, SearchHeader.PREAMBLE_BYTES));
  }

  /** Depends on the left part alone, which decryption recovers first. */
  private byte[] keyOf(byte[] block) {
    return tokenKeys.of(Arrays.copyOf(block, header.leftBytes()));
  }

  private static void maskLeft(byte[] block, byte[] random) {
    for (int i = 0; i < random.length; i++) {
      block[i] ^= random[i];
    }
  }

  /** The block's left part must be unmasked. */
  private void maskCheck(byte[] block, byte[] random) {
    byte[] check = new Hmac(keyOf(block)).of(random);
    for (int i = 0; i < SearchHeader.CHECK_BYTES; i++) {
      block[random.length + i] ^= check[i];
    }
  }

  private InvalidCiphertextException refusal(String reason) {
    return new InvalidCiphertextException("Not a ciphertext of " + this + ": " + reason);
  }
}
