package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// store is a vendor's service: one JSON file of shape T in $STANDIN_DIR.
type store[T any] struct{ vendor string }

func standinPath(name string) (string, error) {
	dir := os.Getenv("STANDIN_DIR")
	if dir == "" {
		return "", errors.New("set STANDIN_DIR to the folder that holds the stand-in's service files")
	}
	return filepath.Join(dir, name), os.MkdirAll(dir, 0o755)
}

// lockFile takes an flock, which closing the file or exiting releases.
func lockFile(name string, how int) (*os.File, error) {
	path, err := standinPath(name)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return nil, err
	}
	for {
		if err = syscall.Flock(int(file.Fd()), how); !errors.Is(err, syscall.EINTR) {
			break
		}
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// with runs use on the service under the lock, and saves the result unless use fails.
func (s store[T]) with(use func(*T) error) error {
	// The data file is replaced on each save, so the lock needs a file of its own.
	lock, err := lockFile(s.vendor+".lock", syscall.LOCK_EX)
	if err != nil {
		return err
	}
	defer lock.Close()

	path, err := standinPath(s.vendor + ".json")
	if err != nil {
		return err
	}
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	service := new(T)
	if len(bytes.TrimSpace(before)) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(before))
		decoder.DisallowUnknownFields() // A misspelt key would otherwise stage nothing, silently.
		if err := decoder.Decode(service); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if seeded, ok := any(service).(interface{ fillDefaults() }); ok {
		seeded.fillDefaults()
	}
	if err := use(service); err != nil {
		return err
	}

	var after bytes.Buffer
	encoder := json.NewEncoder(&after)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(service); err != nil {
		return err
	}
	if bytes.Equal(before, after.Bytes()) {
		return nil
	}
	if err := os.WriteFile(path+".tmp", after.Bytes(), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}

// orEmpty keeps a list from being saved as null.
func orEmpty[E any](list []E) []E {
	if list == nil {
		return []E{}
	}
	return list
}
