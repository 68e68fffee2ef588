package main

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type object = map[string]any

func randomHex(bytes int) string {
	buffer := make([]byte, bytes)
	rand.Read(buffer)
	return hex.EncodeToString(buffer)
}

func newUUID() string {
	return fmt.Sprintf("%s-%s-%s-%s-%s", randomHex(4), randomHex(2), randomHex(2), randomHex(2), randomHex(6))
}

// newPassword always holds characters that break a URI unless they are percent-encoded.
func newPassword() string {
	return fmt.Sprintf("%s@%s/%s+%s %s:%s", randomHex(2), randomHex(2), randomHex(2), randomHex(2), randomHex(2), randomHex(2))
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// convert copies between plain maps and tagged structs by way of JSON.
func convert[To any](from any) (to To) {
	encoded, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(encoded, &to)
	}
	if err != nil {
		panic(err)
	}
	return to
}

// first returns the only element of a block list, or nil.
func first(blocks any) object {
	list, _ := blocks.([]any)
	if len(list) == 0 {
		return nil
	}
	block, _ := list[0].(object)
	return block
}

func text(d *schema.ResourceData, key string) string {
	value, _ := d.Get(key).(string)
	return value
}

func setAll(d *schema.ResourceData, values object) error {
	for key, value := range values {
		if err := d.Set(key, value); err != nil {
			return fmt.Errorf("setting %s: %w", key, err)
		}
	}
	return nil
}
