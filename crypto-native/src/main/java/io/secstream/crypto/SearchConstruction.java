package io.secstream.crypto;

/**
 * What a searchable ciphertext keeps of its text, which decides what can be asked and what leaks.
 */
public enum SearchConstruction {
  /** Each token once, shuffled: whether a token occurs. */
  A,
  /** Each token once, in the order of first occurrence: also which token is first. */
  B,
  /** Every token, shuffled: whether and how often a token occurs. */
  C,
  /** Every token in its place: counts, prefixes, suffixes and patterns. */
  D;

  /** Whether a token is kept as often as it occurs. */
  public boolean keepsRepeats() {
    return this == C || this == D;
  }

  /** Whether the tokens that are kept stay in their order. */
  public boolean keepsOrder() {
    return this == B || this == D;
  }
}
