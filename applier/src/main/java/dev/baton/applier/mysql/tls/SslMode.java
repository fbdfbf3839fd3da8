package dev.baton.applier.mysql.tls;

import dev.baton.applier.support.Api;

/** MySQL's {@code ssl-mode}, from the weakest to the strictest. */
@Api
public enum SslMode {
    DISABLED,
    PREFERRED,
    REQUIRED,
    VERIFY_CA,
    VERIFY_IDENTITY;

    public boolean demandsTls() {
        return this != DISABLED && this != PREFERRED;
    }

    public boolean verifies() {
        return this == VERIFY_CA || this == VERIFY_IDENTITY;
    }
}
