package io.secstream.api;

/**
 * A value that a vertex holds but cannot read. Compute on it through {@link SecOper}, keep it in
 * {@link State}, or emit it.
 *
 * <p>A field is immutable. It has no {@code equals} of its own: compare with {@link
 * SecOper#equals(SecField, SecField)}. Only SecStream implements this interface.
 */
public interface SecField {}
