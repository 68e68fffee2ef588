package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// mysqlAccount is a user or a role: the server keeps both in one list.
type mysqlAccount struct {
	User           string   `json:"user"`
	Host           string   `json:"host"`
	IsRole         bool     `json:"is_role"`
	IsDefiner      bool     `json:"is_definer"`
	Password       string   `json:"password"`
	SecondPassword string   `json:"second_password"`
	TLS            string   `json:"tls"`
	MaxConnections int      `json:"max_connections"`
	Roles          []string `json:"roles"`
	DefaultRoles   []string `json:"default_roles"`
	// By database.
	Privileges map[string][]string `json:"privileges"`
}

type mysqlServer struct {
	journal
	Accounts  []*mysqlAccount `json:"accounts"`
	IsMariaDB bool            `json:"is_mariadb"`
}

var mysqlStore = store[mysqlServer]{"mysql"}

func (s *mysqlServer) fillDefaults() {
	s.journal.fillDefaults()
	s.Accounts = orEmpty(s.Accounts)
	for _, account := range s.Accounts {
		if account.Privileges == nil {
			account.Privileges = map[string][]string{}
		}
	}
}

func (s *mysqlServer) find(user, host string) *mysqlAccount {
	for _, account := range s.Accounts {
		if account.User == user && account.Host == strings.ToLower(host) {
			return account
		}
	}
	return nil
}

func (s *mysqlServer) add(account mysqlAccount) error {
	if len([]rune(account.User)) > 32 {
		return fmt.Errorf("Error 1470: %q is too long for user name", account.User)
	}
	if s.find(account.User, account.Host) != nil {
		return fmt.Errorf("Error 1396: %s@%s already exists", account.User, account.Host)
	}
	account.Host = strings.ToLower(account.Host)
	s.Accounts = append(s.Accounts, &account)
	return nil
}

func (s *mysqlServer) drop(account *mysqlAccount) error {
	s.Accounts = slices.DeleteFunc(s.Accounts, func(other *mysqlAccount) bool { return other == account })
	for _, member := range s.Accounts {
		if account.IsRole {
			member.leave(account.User)
		}
	}
	return nil
}

// leave ends a membership, and with it the role's place among the default ones.
func (a *mysqlAccount) leave(role string) {
	is := func(name string) bool { return name == role }
	a.Roles, a.DefaultRoles = slices.DeleteFunc(a.Roles, is), slices.DeleteFunc(a.DefaultRoles, is)
}

var generationSuffix = regexp.MustCompile(`_[0-9a-f]{8}$`)

// mysqlWrite runs one statement. A fault cannot know a generation's name, so its target has no such suffix.
func mysqlWrite(ctx context.Context, op, user string, effect func(*mysqlServer) error) error {
	entry := write{Op: op, Target: generationSuffix.ReplaceAllString(user, ""), ID: user}
	return mysqlStore.write(ctx, entry, func(s *mysqlServer, _ *write) error { return effect(s) })
}

// mysqlAlter runs a statement on an account that must exist.
func mysqlAlter(ctx context.Context, op, user, host string, effect func(*mysqlServer, *mysqlAccount) error) error {
	return mysqlWrite(ctx, op, user, func(s *mysqlServer) error {
		account := s.find(user, host)
		if account == nil {
			return fmt.Errorf("Error 1396: %s@%s does not exist", user, host)
		}
		return effect(s, account)
	})
}

// mysqlLookUp returns nil if there is no such account.
func mysqlLookUp(user, host string) (account *mysqlAccount, err error) {
	err = mysqlStore.with(func(s *mysqlServer) error {
		account = s.find(user, host)
		return nil
	})
	return account, err
}
